apiVersion: v2
name: mcgc
description: The garbage collector for Antrea Multi-cluster. One release runs one role.
type: application
# `make dist` sets both versions in the chart that it packages.
version: 0.0.0
appVersion: latest
home: https://github.com/multicluster-gc/mcgc
keywords: [antrea, multicluster]
annotations:
  licenses: Apache-2.0
