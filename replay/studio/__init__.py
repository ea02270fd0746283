"""The local web page that records and inspects a live device."""
