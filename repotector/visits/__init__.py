"""Visits from handshake to departure, with their claims, missions and briefings."""
