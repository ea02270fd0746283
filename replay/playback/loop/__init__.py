"""The phases that every step shares: inspect, capture, reconcile, approve, act and verify."""
