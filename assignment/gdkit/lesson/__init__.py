"""Holds the gradient descent lesson's data, laws and pictures. Nothing else in gdkit imports it."""

from gdkit.lesson.data import Vector, load_data, model, one_list_per_epoch

__all__ = ["Vector", "load_data", "model", "one_list_per_epoch"]
