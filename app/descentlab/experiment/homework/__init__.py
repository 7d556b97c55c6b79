"""Homework: a lesson step's `task`, each student's variant of it, judging an answer, and marking a class.

In the code a step's task is an `Exercise`, since a `Task` is work that can pause.
"""
