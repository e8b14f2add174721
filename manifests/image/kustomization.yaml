# The image of every workload. Set it to where you pushed `make image`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
images:
  - name: mcgc
    newName: registry.example.com/mcgc
    newTag: latest
