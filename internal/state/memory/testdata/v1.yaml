# A member's memory in format version 1. Every later mcgc must read this file: never regenerate it.
apiVersion: v1
kind: ConfigMap
metadata:
  name: mcgc-member-memory.kube-system
  namespace: mcgc-system
data:
  version: "1"
  memory.json: |
    {"announce": "a1", "counter": 3, "policies": {"deny": "0a1b2c3d"},
     "restored": "2040-03-01T12:00:00Z", "lost": ["later"],
     "duplicate": {"seen": "2040-03-01T13:00:00Z", "announce": "a1", "sign": "a sign"}}
