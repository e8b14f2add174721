# Both roles and the parked exports share this namespace. It has no component
# label, so that deleting one role by its label leaves the rest in place.
apiVersion: v1
kind: Namespace
metadata:
  name: mcgc-system
  labels:
    pod-security.kubernetes.io/enforce: restricted
