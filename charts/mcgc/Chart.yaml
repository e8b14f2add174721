apiVersion: v2
name: mcgc
description: The garbage collector for Antrea Multi-cluster. One release runs one role.
type: application
kubeVersion: ">=1.23.0-0"
# `make generate` writes both versions.
version: 1.1.0
appVersion: 1.1.0
home: https://github.com/multicluster-gc/mcgc
keywords: [antrea, multicluster]
annotations:
  licenses: Apache-2.0
  # The default of image.tag. `make dist` sets it to the version in the chart that it packages.
  mcgc/image-tag: latest
