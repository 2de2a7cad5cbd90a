"""Moderation: players mute, block and report each other, and the admin mutes and bans them."""
