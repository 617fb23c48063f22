"""Figures of monitors and models."""
