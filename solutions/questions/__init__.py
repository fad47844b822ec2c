"""Holds each question as an instructor would write it, beside its labelled answers, and the helpers that they share."""
