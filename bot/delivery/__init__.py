"""Gets the newest state onto Discord: replies, repairs, timers and their fall-backs."""
