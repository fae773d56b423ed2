"""A tournament's messages: its bracket, its calls, its tables and its champion."""
