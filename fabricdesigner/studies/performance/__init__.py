"""Latency and the bandwidth of collectives, estimated from the links as cabled."""
