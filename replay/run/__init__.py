"""The step loop: inspect, capture, reconcile, approve, act, verify."""
