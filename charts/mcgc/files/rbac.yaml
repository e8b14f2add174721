# Written by `make generate`, from the RBAC in manifests/*/access. Change that.
leader:
  antrea:
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - memberclusterannounces
    verbs:
    - get
    - list
    - watch
    - delete
    - patch
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - resourceexports
    verbs:
    - get
    - list
    - watch
    - delete
    - create
    - patch
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - resourceimports
    verbs:
    - get
    - list
    - watch
    - delete
    - create
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - create
  state:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - get
    - list
    - watch
    - delete
    - create
    - patch
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - get
    - create
    - update
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - create
    - patch
leader-audit:
  antrea:
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - memberclusterannounces
    verbs:
    - list
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - resourceexports
    verbs:
    - list
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - resourceimports
    verbs:
    - list
  state:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - list
leader-dry-run:
  antrea:
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - memberclusterannounces
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - resourceexports
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - resourceimports
    verbs:
    - get
    - list
    - watch
  state:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - get
    - list
    - watch
leader-repair:
  antrea:
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - resourceimports
    verbs:
    - patch
member:
  antrea:
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - clusterinfoimports
    verbs:
    - get
    - list
    - watch
    - delete
    - create
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - gateways
    verbs:
    - get
    - list
    - watch
    - delete
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - clusterclaims
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resourceNames:
    - antrea-mc-controller-config
    resources:
    - configmaps
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resourceNames:
    - antrea-config
    resources:
    - configmaps
    verbs:
    - list
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - create
  cluster:
  - apiGroups:
    - ""
    resources:
    - services
    - endpoints
    verbs:
    - get
    - list
    - watch
    - delete
    - create
  - apiGroups:
    - multicluster.x-k8s.io
    resources:
    - serviceimports
    verbs:
    - get
    - list
    - watch
    - delete
    - create
  - apiGroups:
    - crd.antrea.io
    resources:
    - clusternetworkpolicies
    verbs:
    - get
    - list
    - watch
    - delete
    - create
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - labelidentities
    verbs:
    - get
    - list
    - watch
    - delete
    - create
  - apiGroups:
    - crd.antrea.io
    resources:
    - tiers
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - pods
    - namespaces
    verbs:
    - list
    - watch
  - apiGroups:
    - discovery.k8s.io
    resources:
    - endpointslices
    verbs:
    - list
    - watch
  - apiGroups:
    - multicluster.x-k8s.io
    resources:
    - serviceexports
    verbs:
    - list
    - watch
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - clustersets
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - list
  - apiGroups:
    - crd.antrea.io
    resources:
    - clustergroups
    verbs:
    - list
  - apiGroups:
    - ""
    resources:
    - serviceaccounts
    verbs:
    - list
  - apiGroups:
    - apiextensions.k8s.io
    resourceNames:
    - clusternetworkpolicies.crd.antrea.io
    resources:
    - customresourcedefinitions
    verbs:
    - get
  state:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - get
    - list
    - watch
    - delete
    - create
    - patch
  - apiGroups:
    - coordination.k8s.io
    resources:
    - leases
    verbs:
    - get
    - create
    - update
  - apiGroups:
    - ""
    resources:
    - events
    verbs:
    - create
    - patch
member-audit:
  antrea:
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - clusterinfoimports
    verbs:
    - list
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - gateways
    verbs:
    - list
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - clusterclaims
    verbs:
    - list
  - apiGroups:
    - ""
    resourceNames:
    - antrea-mc-controller-config
    resources:
    - configmaps
    verbs:
    - list
  - apiGroups:
    - ""
    resourceNames:
    - antrea-config
    resources:
    - configmaps
    verbs:
    - list
  cluster:
  - apiGroups:
    - ""
    resources:
    - services
    - endpoints
    verbs:
    - list
  - apiGroups:
    - multicluster.x-k8s.io
    resources:
    - serviceimports
    verbs:
    - list
  - apiGroups:
    - crd.antrea.io
    resources:
    - clusternetworkpolicies
    verbs:
    - list
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - labelidentities
    verbs:
    - list
  - apiGroups:
    - crd.antrea.io
    resources:
    - tiers
    verbs:
    - list
  - apiGroups:
    - ""
    resources:
    - pods
    - namespaces
    verbs:
    - list
  - apiGroups:
    - discovery.k8s.io
    resources:
    - endpointslices
    verbs:
    - list
  - apiGroups:
    - multicluster.x-k8s.io
    resources:
    - serviceexports
    verbs:
    - list
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - clustersets
    verbs:
    - list
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - list
  - apiGroups:
    - crd.antrea.io
    resources:
    - clustergroups
    verbs:
    - list
  - apiGroups:
    - ""
    resources:
    - serviceaccounts
    verbs:
    - list
  - apiGroups:
    - apiextensions.k8s.io
    resourceNames:
    - clusternetworkpolicies.crd.antrea.io
    resources:
    - customresourcedefinitions
    verbs:
    - get
  state:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - list
member-dry-run:
  antrea:
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - clusterinfoimports
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - gateways
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - clusterclaims
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resourceNames:
    - antrea-mc-controller-config
    resources:
    - configmaps
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resourceNames:
    - antrea-config
    resources:
    - configmaps
    verbs:
    - list
  cluster:
  - apiGroups:
    - ""
    resources:
    - services
    - endpoints
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - multicluster.x-k8s.io
    resources:
    - serviceimports
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - crd.antrea.io
    resources:
    - clusternetworkpolicies
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - labelidentities
    verbs:
    - get
    - list
    - watch
  - apiGroups:
    - crd.antrea.io
    resources:
    - tiers
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - pods
    - namespaces
    verbs:
    - list
    - watch
  - apiGroups:
    - discovery.k8s.io
    resources:
    - endpointslices
    verbs:
    - list
    - watch
  - apiGroups:
    - multicluster.x-k8s.io
    resources:
    - serviceexports
    verbs:
    - list
    - watch
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - clustersets
    verbs:
    - list
    - watch
  - apiGroups:
    - ""
    resources:
    - nodes
    verbs:
    - list
  - apiGroups:
    - crd.antrea.io
    resources:
    - clustergroups
    verbs:
    - list
  - apiGroups:
    - ""
    resources:
    - serviceaccounts
    verbs:
    - list
  - apiGroups:
    - apiextensions.k8s.io
    resourceNames:
    - clusternetworkpolicies.crd.antrea.io
    resources:
    - customresourcedefinitions
    verbs:
    - get
  state:
  - apiGroups:
    - ""
    resources:
    - configmaps
    verbs:
    - get
    - list
    - watch
member-repair:
  antrea:
  - apiGroups:
    - multicluster.crd.antrea.io
    resources:
    - clusterinfoimports
    verbs:
    - patch
  cluster:
  - apiGroups:
    - ""
    resources:
    - services
    - endpoints
    verbs:
    - patch
  - apiGroups:
    - multicluster.x-k8s.io
    resources:
    - serviceimports
    verbs:
    - patch
  - apiGroups:
    - crd.antrea.io
    resources:
    - clusternetworkpolicies
    verbs:
    - patch
