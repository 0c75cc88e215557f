"""Imported authors: their placeholder accounts, and handing over or erasing what they wrote."""
