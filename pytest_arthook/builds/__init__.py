"""A source, such as an AAR, as a probed, dexed and staged build."""
