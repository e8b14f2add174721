# The image of every workload. In a checkout, set it to where you pushed `make image`.
# It is left as mcgc so that another kustomization can set it by that name.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
images:
  - name: mcgc
    newName: mcgc
    newTag: latest
