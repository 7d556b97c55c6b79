"""The settings, their text codec, and the studies and sentences that follow from them."""
