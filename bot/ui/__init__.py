"""State in, message out: all that members read and see. Sends nothing."""
