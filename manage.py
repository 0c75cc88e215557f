#!/usr/bin/env python3
"""Django's command line. `./run COMMAND` is the same, and starts the database if it has to."""

import os
import sys

from django.core.management import execute_from_command_line

if __name__ == "__main__":
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "reddit.settings")
    execute_from_command_line(sys.argv)
