"""Lessons and surfaces from files, built in or in a teacher's folder."""
