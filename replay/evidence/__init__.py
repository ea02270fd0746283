"""Describe, locate, reconcile and verify: functions of screens, with no device and no clock."""
