apiVersion: multicluster.crd.antrea.io/v1alpha2
kind: ClusterSet
metadata:
  creationTimestamp: "2026-12-29T07:05:25Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:25Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:05:57Z"
  name: set
  namespace: kube-system
  resourceVersion: "262"
  uid: e04421f3-27dc-4af8-bb9f-b99e863db615
spec:
  clusterID: west
  leaders:
  - clusterID: hub
    secret: leader-token
    server: https://127.0.0.1:42177
  namespace: antrea-multicluster
status:
  clusterStatuses:
  - clusterID: hub
    conditions:
    - lastTransitionTime: "2026-12-29T07:05:28Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-29T07:05:38Z"
      message: This leader cluster is the leader for local cluster
      status: "True"
      type: IsLeader
  conditions:
  - lastTransitionTime: "2026-12-29T07:05:57Z"
    status: "True"
    type: Ready
  observedGeneration: 1
  readyClusters: 1
  totalClusters: 1
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
gatewayIP: 192.0.2.20
internalIP: 192.0.2.20
kind: Gateway
metadata:
  creationTimestamp: "2026-12-29T07:05:57Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:57Z"
  name: node
  namespace: kube-system
  resourceVersion: "263"
  uid: 52acc03c-99d9-43a9-a010-422aeea73eb8
serviceCIDR: 10.98.0.0/16
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceExport
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
  generation: 1
  name: web
  namespace: shop
  resourceVersion: "278"
  uid: 667bdefb-2f34-403d-91a5-a377dd0098c9
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:02Z"
    message: The Service is exported successfully
    reason: Succeed
    status: "True"
    type: Valid
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 192.0.2.3
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
  generation: 1
  labels:
    kubernetes.io/service-name: web
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:06:01Z"
  name: web
  namespace: shop
  resourceVersion: "269"
  uid: 7946fe76-7c65-486a-9dac-dca16d4db11b
ports:
- name: ""
  port: 80
  protocol: TCP
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ClusterInfoImport
metadata:
  creationTimestamp: "2026-12-29T07:05:55Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:55Z"
  name: east-clusterinfo
  namespace: kube-system
  resourceVersion: "260"
  uid: 36e0a376-9dcb-4b74-89f7-b7b8ba828823
spec:
  clusterID: east
  gatewayInfos:
  - gatewayIP: 192.0.2.10
  serviceCIDR: 10.97.0.0/16
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
metadata:
  creationTimestamp: "2026-12-29T07:06:00Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:00Z"
  name: 1834cf0966b64b41
  resourceVersion: "265"
  uid: 101e8feb-63f3-4896-82de-1b9983ad983b
spec:
  id: 2
  label: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:01Z"
  name: 5617ebe53fc57744
  resourceVersion: "272"
  uid: 626727f1-f6f2-49d4-97fa-203fea0a0385
spec:
  id: 3
  label: ns:kubernetes.io/metadata.name=shop&pod:app=pay
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
metadata:
  creationTimestamp: "2026-12-29T07:05:55Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:55Z"
  name: 8f8481815a0d4e35
  resourceVersion: "261"
  uid: de5f8b5b-93b7-4f00-b0db-e5e4cd2f78ac
spec:
  id: 1
  label: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: crd.antrea.io/v1beta1
kind: ClusterNetworkPolicy
metadata:
  annotations:
    multicluster.antrea.io/imported-acnp: "true"
  creationTimestamp: "2026-12-29T07:06:02Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:02Z"
  name: antrea-mc-lockdown
  resourceVersion: "280"
  uid: 3d9c239a-1fba-4ad7-ab2d-c0509d74028a
spec:
  appliedTo:
  - namespaceSelector: {}
  ingress:
  - action: Drop
    enableLogging: false
    from:
    - podSelector:
        matchLabels:
          app: pay
      scope: ClusterSet
    ports:
    - port: 80
  priority: 1
  tier: securityops
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceImport
metadata:
  creationTimestamp: "2026-12-29T07:06:02Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.x-k8s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:02Z"
  name: pay
  namespace: shop
  resourceVersion: "277"
  uid: ff8ff43c-4cfe-44a2-806a-02e0950cced4
spec:
  ips:
  - 10.98.22.98
  ports:
  - port: 80
    protocol: TCP
  type: ClusterSetIP
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceImport
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.x-k8s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:01Z"
  name: web
  namespace: shop
  resourceVersion: "274"
  uid: 8fe32901-0a04-4d66-8558-6d91f108a4a9
spec:
  ips:
  - 10.98.160.213
  ports:
  - port: 80
    protocol: TCP
  type: ClusterSetIP
---
apiVersion: crd.antrea.io/v1beta1
kind: Tier
metadata:
  creationTimestamp: "2026-12-29T07:05:25Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:25Z"
  name: securityops
  resourceVersion: "246"
  uid: f6cf5bcd-d791-4135-b9fd-d97e697ff7fb
spec:
  priority: 100
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-29T07:06:01Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:01Z"
  name: antrea-mc-pay
  namespace: shop
  resourceVersion: "276"
  uid: 7d4a910d-30b0-491a-9eec-da719016e39c
spec:
  clusterIP: 10.98.22.98
  clusterIPs:
  - 10.98.22.98
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - port: 80
    protocol: TCP
    targetPort: 80
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-29T07:06:01Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:01Z"
  name: antrea-mc-web
  namespace: shop
  resourceVersion: "273"
  uid: c38a267f-e815-460e-9bc8-0411a7875fac
spec:
  clusterIP: 10.98.160.213
  clusterIPs:
  - 10.98.160.213
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - port: 80
    protocol: TCP
    targetPort: 80
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Service
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:06:01Z"
  name: web
  namespace: shop
  resourceVersion: "268"
  uid: c79c26be-93c8-4232-a40e-89db4871f5a7
spec:
  clusterIP: 10.98.16.10
  clusterIPs:
  - 10.98.16.10
  internalTrafficPolicy: Cluster
  ipFamilies:
  - IPv4
  ipFamilyPolicy: SingleStack
  ports:
  - port: 80
    protocol: TCP
    targetPort: 80
  sessionAffinity: None
  type: ClusterIP
status:
  loadBalancer: {}
---
apiVersion: v1
kind: Endpoints
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-29T07:06:02Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:02Z"
  name: antrea-mc-pay
  namespace: shop
  resourceVersion: "281"
  uid: 4d175072-41ee-40fd-b6ff-29a032d60a37
subsets:
- addresses:
  - ip: 10.97.174.124
  ports:
  - port: 80
    protocol: TCP
---
apiVersion: v1
kind: Endpoints
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-29T07:06:02Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:02Z"
  name: antrea-mc-web
  namespace: shop
  resourceVersion: "282"
  uid: cc9e9a7a-901d-4fdc-baf2-e813efe159a5
subsets:
- addresses:
  - ip: 10.98.16.10
  ports:
  - port: 80
    protocol: TCP
- addresses:
  - ip: 10.97.90.235
  ports:
  - port: 80
    protocol: TCP
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-29T07:05:25Z"
  generation: 1
  labels:
    app: antrea
    component: antrea-mc-controller
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:25Z"
  name: antrea-mc-controller-1
  namespace: kube-system
  resourceVersion: "255"
  uid: e6fcf00f-2106-4543-a752-15559b7b57a3
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-29T07:06:01Z"
  generation: 1
  labels:
    app: web
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:06:01Z"
  name: web
  namespace: shop
  resourceVersion: "266"
  uid: 691f2b3e-b10a-4f93-acf4-f27f8b24de28
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T07:05:25Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:25Z"
  name: leader-token
  namespace: kube-system
  resourceVersion: "250"
  uid: 4ff56e4d-8d15-4eee-8f29-18b22cbc5e00
type: Opaque
---
apiVersion: v1
data:
  antrea-agent.conf: "featureGates: {Multicluster: true}\nmulticluster:\n  enableStretchedNetworkPolicy:
    true\n  enableGateway: true\n  "
  antrea-controller.conf: |
    featureGates: {Multicluster: true}
    multicluster:
      enableStretchedNetworkPolicy: true
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-29T07:05:25Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:25Z"
  name: antrea-config
  namespace: kube-system
  resourceVersion: "248"
  uid: 565efb21-9c27-4660-9a68-dc9478f83dee
---
apiVersion: v1
data:
  ca.crt: |
    -----BEGIN CERTIFICATE-----
    MIIDpDCCAoygAwIBAgIIFGuhAfq5kRkwDQYJKoZIhvcNAQELBQAwMjEwMC4GA1UE
    AwwnYW50cmVhLW1jLXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTI2MB4XDTI2
    MTIyOTA2MDUyNloXDTI3MTIyOTA2MDUyNlowLzEtMCsGA1UEAwwkYW50cmVhLW1j
    LXdlYmhvb2stc2VydmljZUAxNzk4NTI3OTI3MIIBIjANBgkqhkiG9w0BAQEFAAOC
    AQ8AMIIBCgKCAQEA2XR5jBRHtIkS6kRos+LkkOBEb0RiIW4e2zPNWobsRnSjRuvR
    4mozw1Yfx4kqWyeSZ9UYZW1jwW5aLrRxoC5/KTKjP7uWVGoLDKUrFt0Gob0HmO6h
    1/ivXneYcPGdkHvDKECqMgolr6UTG2Jx3tiCaBTsDbFFAwtQBUK78l9t0u5Ml4ad
    GH+i6vhoa0cUIr5At9w6yJFwSaJQixzcgt6Actb5qXBddAHiRZ19EvGePcTtq6O9
    ZRKPIC4uk+dtpDA3boY2QCSClJRe/W1h2GHS7itHsVDzGPZelUeYL6aBdEhjqRUG
    cl9YMh56cZKccRlsMxCcs1hepc+7nnB2u1wEWQIDAQABo4HAMIG9MA4GA1UdDwEB
    /wQEAwIFoDATBgNVHSUEDDAKBggrBgEFBQcDATAMBgNVHRMBAf8EAjAAMB8GA1Ud
    IwQYMBaAFNYgZtN1nFflNApA7A26oFpIVz46MGcGA1UdEQRgMF6CGWFudHJlYS1t
    Yy13ZWJob29rLXNlcnZpY2WCKWFudHJlYS1tYy13ZWJob29rLXNlcnZpY2Uua3Vi
    ZS1zeXN0ZW0uc3ZjhwR/AAABhxAAAAAAAAAAAAAAAAAAAAABMA0GCSqGSIb3DQEB
    CwUAA4IBAQCT8rCEIbR3/YjjoD6uC2OisaKlljPDXCAaV4yd0Pt+trbAuEUJBU6n
    3yLn7ACocpkZJV0fxhF/rMNvpeQIx6YPomdd0yA/l7kw/f2WCOF2xBKeXsrmlOUV
    QFJZAtnfFrJVZy6YiO7XOZegOW6R5H1Xy2ufr4YLUe88eypKvty/6wl42Tt8x4/q
    VPQjQ/nej8V9zqgql2MKZC0kmqP1bpb/f+2YLJbP6xiYukm7eMQejca+BhOYndJw
    +5wUVreY/sB+N/4CYuVCehA7KmHdTq0kJ5//a/XlDlWTaqSxjip5t3goU8/Evx8J
    VOdTkCmKqTTwvCjJA5WIWFTL2CSn4icr
    -----END CERTIFICATE-----
    -----BEGIN CERTIFICATE-----
    MIIDKDCCAhCgAwIBAgIIWf38cujFoxwwDQYJKoZIhvcNAQELBQAwMjEwMC4GA1UE
    AwwnYW50cmVhLW1jLXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTI2MB4XDTI2
    MTIyOTA2MDUyNloXDTI3MTIyOTA2MDUyNlowMjEwMC4GA1UEAwwnYW50cmVhLW1j
    LXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTI2MIIBIjANBgkqhkiG9w0BAQEF
    AAOCAQ8AMIIBCgKCAQEAu2d7SZJi0v9+ktTpME4wO1Mcir6bfsSVa0mcrV4IdyyL
    Lrl4jhON66+g4udtlC2hBzZWZwYYoLSv+R9tIIQ576VCudr1pWrO0VrsXP/7Yvu8
    d/sEH68ZroBD14wJCLo/SvUQ0v+il3ScuDf1T2mrCp9kuAiko/FCq7oyv0Y8CeO0
    zTO9ay/yZEGkcCF4BlfMJsdxEzWnMnk1xsPiwa2brrgPizMShBrz2mZk3sxIY0vp
    WAX6vP0jF/OiI5giL1hGNASDHQDByX+iPBNHk4t6omZW1wEsmFHRYcrv/0W7xehW
    dcETLabTQv0suD1NRyjdV5L/0begnEgMjTATfeLALQIDAQABo0IwQDAOBgNVHQ8B
    Af8EBAMCAqQwDwYDVR0TAQH/BAUwAwEB/zAdBgNVHQ4EFgQU1iBm03WcV+U0CkDs
    DbqgWkhXPjowDQYJKoZIhvcNAQELBQADggEBAAFLfvp9cGl1+ctr4a8cU0V+DCwr
    0NzIJ2G49kknBmXwPw58DuF2oyeaoTTcLNwVToJXMB2b5CssN3rD7PcKl2k24UR7
    Nx2qo6/3TfDTHhNutwnDQXkWVCRFHlLez54+0Y+VJvLek5TjUq7CmpRXb2dtU4so
    S8jAJlAXLEXXqHYuw5BjZUO6o1Ia1k5ECNt80fLpKHnl6uXdkplS4pBXOe9odlRP
    okRQnwQ0q34wP8nYVNtveuuFAGE4JI76AU+3PrQLVGA2ruDLjnbqkOJctGj7BOXr
    6JOXxBRwxB9+QS5B+bQlHgZZDNC0Sl6YJALFWfz9V3joLPzHBSeKrY/GSAk=
    -----END CERTIFICATE-----
apiVersion: v1
data:
  controller_manager_config.yaml: |-
    enableStretchedNetworkPolicy: true
    endpointIPType: ClusterIP
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-29T07:05:25Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:25Z"
  name: antrea-mc-controller-config
  namespace: kube-system
  resourceVersion: "247"
  uid: 70f23b83-e841-416d-99e2-72cbc9b09abc
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T07:04:25Z"
  labels:
    kubernetes.io/metadata.name: kube-system
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-29T07:04:25Z"
  name: kube-system
  resourceVersion: "5"
  uid: 42a789ac-6b6e-4b6e-8973-f1ece9cfce75
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T07:05:25Z"
  labels:
    kubernetes.io/metadata.name: shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:25Z"
  name: shop
  resourceVersion: "245"
  uid: cf1c4242-e1a5-46ab-bd24-5008609ae4a0
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Node
metadata:
  annotations:
    multicluster.antrea.io/gateway: "true"
  creationTimestamp: "2026-12-29T07:05:25Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:25Z"
  name: node
  resourceVersion: "249"
  uid: 00ac4004-5108-4cb6-97c7-67c3ff720be4
spec:
  taints:
  - effect: NoSchedule
    key: node.kubernetes.io/not-ready
status:
  addresses:
  - address: 192.0.2.20
    type: InternalIP
  conditions:
  - lastHeartbeatTime: null
    lastTransitionTime: null
    status: "True"
    type: Ready
  daemonEndpoints:
    kubeletEndpoint:
      Port: 0
  nodeInfo:
    architecture: ""
    bootID: ""
    containerRuntimeVersion: ""
    kernelVersion: ""
    kubeProxyVersion: ""
    kubeletVersion: ""
    machineID: ""
    operatingSystem: ""
    osImage: ""
    systemUUID: ""
---
apiVersion: v1
kind: ServiceAccount
metadata:
  creationTimestamp: "2026-12-29T07:05:25Z"
  name: antrea-mc-controller
  namespace: kube-system
  resourceVersion: "253"
  uid: 5a74eda4-7406-4416-bf67-7fb98f72b287
