apiVersion: multicluster.crd.antrea.io/v1alpha2
kind: ClusterSet
metadata:
  creationTimestamp: "2026-12-29T07:05:20Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:20Z"
  - apiVersion: multicluster.crd.antrea.io/v1alpha2
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    subresource: status
    time: "2026-12-29T07:06:36Z"
  name: set
  namespace: kube-system
  resourceVersion: "300"
  uid: c72579b6-dbdd-4b4b-ad66-9eedcc0896d5
spec:
  clusterID: east
  leaders:
  - clusterID: hub
    secret: leader-token
    server: https://127.0.0.1:32963
  namespace: antrea-multicluster
status:
  clusterStatuses:
  - clusterID: hub
    conditions:
    - lastTransitionTime: "2026-12-29T07:06:07Z"
      status: "True"
      type: Ready
    - lastTransitionTime: "2026-12-29T07:06:07Z"
      message: This leader cluster is the leader for local cluster
      status: "True"
      type: IsLeader
  conditions:
  - lastTransitionTime: "2026-12-29T07:06:36Z"
    status: "True"
    type: Ready
  observedGeneration: 1
  readyClusters: 1
  totalClusters: 1
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
gatewayIP: 192.0.2.10
internalIP: 192.0.2.10
kind: Gateway
metadata:
  creationTimestamp: "2026-12-29T07:05:54Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:54Z"
  name: node
  namespace: kube-system
  resourceVersion: "256"
  uid: 6b745dc1-6a99-4473-8857-c8faa4540de2
serviceCIDR: 10.97.0.0/16
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 1
  name: pay
  namespace: shop
  resourceVersion: "277"
  uid: 159947cd-43f4-464d-bc51-cdfb8431fd69
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:05:59Z"
    message: The Service is exported successfully
    reason: Succeed
    status: "True"
    type: Valid
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceExport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 1
  name: web
  namespace: shop
  resourceVersion: "269"
  uid: 27499efd-44e7-46fd-a4bf-0ceb9e7a384a
status:
  conditions:
  - lastTransitionTime: "2026-12-29T07:05:59Z"
    message: The Service is exported successfully
    reason: Succeed
    status: "True"
    type: Valid
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 172.16.0.2
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 2
  labels:
    kubernetes.io/service-name: pay
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:59Z"
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kubectl-patch
    operation: Update
    time: "2026-12-29T07:06:03Z"
  name: pay
  namespace: shop
  resourceVersion: "287"
  uid: 106f163d-7bc0-4210-b306-339f56cfe99a
ports:
- name: ""
  port: 80
  protocol: TCP
---
addressType: IPv4
apiVersion: discovery.k8s.io/v1
endpoints:
- addresses:
  - 172.16.0.1
  conditions:
    ready: true
kind: EndpointSlice
metadata:
  creationTimestamp: "2026-12-29T07:05:58Z"
  generation: 2
  labels:
    kubernetes.io/service-name: web
  managedFields:
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:58Z"
  - apiVersion: discovery.k8s.io/v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kubectl-patch
    operation: Update
    time: "2026-12-29T07:06:03Z"
  name: web
  namespace: shop
  resourceVersion: "285"
  uid: 14c66975-1fb4-4f0b-ab52-665f02b2fd46
ports:
- name: ""
  port: 80
  protocol: TCP
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: ClusterInfoImport
metadata:
  creationTimestamp: "2026-12-29T07:05:56Z"
  generation: 2
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:07:13Z"
  name: west-clusterinfo
  namespace: kube-system
  resourceVersion: "306"
  uid: 48b8b731-bc73-4dab-9be1-40bf6b2d4f7a
spec:
  clusterID: west
  gatewayInfos:
  - gatewayIP: 192.0.2.20
  podCIDRs:
  - 172.17.0.0/16
  serviceCIDR: 10.98.0.0/16
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:59Z"
  name: 1834cf0966b64b41
  resourceVersion: "265"
  uid: da32bd2d-a9a5-4514-a5a7-5c769e2c881a
spec:
  id: 2
  label: ns:kubernetes.io/metadata.name=shop&pod:app=web
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:59Z"
  name: 5617ebe53fc57744
  resourceVersion: "272"
  uid: 3453ee3a-9842-4fef-82cb-5ed2b6fbe3b2
spec:
  id: 3
  label: ns:kubernetes.io/metadata.name=shop&pod:app=pay
---
apiVersion: multicluster.crd.antrea.io/v1alpha1
kind: LabelIdentity
metadata:
  creationTimestamp: "2026-12-29T07:05:54Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.crd.antrea.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:54Z"
  name: 8f8481815a0d4e35
  resourceVersion: "257"
  uid: d0a52c3e-4936-4a23-8e2d-42301862fe4b
spec:
  id: 1
  label: ns:kubernetes.io/metadata.name=kube-system&pod:app=antrea,component=antrea-mc-controller
---
apiVersion: crd.antrea.io/v1beta1
kind: ClusterNetworkPolicy
metadata:
  annotations:
    multicluster.antrea.io/imported-acnp: "true"
  creationTimestamp: "2026-12-29T07:06:00Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:00Z"
  name: antrea-mc-lockdown
  resourceVersion: "282"
  uid: 9d3b9768-633b-4af3-a66d-b8b0bfc857c4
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
  creationTimestamp: "2026-12-29T07:06:00Z"
  generation: 1
  managedFields:
  - apiVersion: multicluster.x-k8s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:00Z"
  name: pay
  namespace: shop
  resourceVersion: "281"
  uid: a8f93296-9881-46d7-b08f-7bd520cc57d8
spec:
  ips:
  - 10.97.34.23
  ports:
  - port: 80
    protocol: TCP
  type: ClusterSetIP
---
apiVersion: multicluster.x-k8s.io/v1alpha1
kind: ServiceImport
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 2
  managedFields:
  - apiVersion: multicluster.x-k8s.io/v1alpha1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:59Z"
  name: web
  namespace: shop
  resourceVersion: "276"
  uid: 9ccc8355-5001-4343-a0e6-74a9906e81d9
spec:
  ips:
  - 10.97.142.227
  ports:
  - port: 80
    protocol: TCP
  type: ClusterSetIP
---
apiVersion: crd.antrea.io/v1beta1
kind: Tier
metadata:
  creationTimestamp: "2026-12-29T07:05:20Z"
  generation: 1
  managedFields:
  - apiVersion: crd.antrea.io/v1beta1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:20Z"
  name: securityops
  resourceVersion: "241"
  uid: bf4c4f0b-4008-485d-ae77-4853a433da9c
spec:
  priority: 100
---
apiVersion: v1
kind: Service
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-29T07:06:00Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:00Z"
  name: antrea-mc-pay
  namespace: shop
  resourceVersion: "280"
  uid: a9ac3ce5-b9c2-4f93-8807-87c0a07b5a91
spec:
  clusterIP: 10.97.34.23
  clusterIPs:
  - 10.97.34.23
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
  creationTimestamp: "2026-12-29T07:05:59Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:05:59Z"
  name: antrea-mc-web
  namespace: shop
  resourceVersion: "274"
  uid: d5605a25-4ffe-4c70-9bcb-63a4bdc45785
spec:
  clusterIP: 10.97.142.227
  clusterIPs:
  - 10.97.142.227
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
  creationTimestamp: "2026-12-29T07:05:59Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:59Z"
  name: pay
  namespace: shop
  resourceVersion: "268"
  uid: 90461885-a9a6-4ad8-81ee-cb248ce80a36
spec:
  clusterIP: 10.97.44.224
  clusterIPs:
  - 10.97.44.224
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
  creationTimestamp: "2026-12-29T07:05:58Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:58Z"
  name: web
  namespace: shop
  resourceVersion: "262"
  uid: 5d2b73db-0415-4732-93f3-0bcd4c537c55
spec:
  clusterIP: 10.97.116.55
  clusterIPs:
  - 10.97.116.55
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
  creationTimestamp: "2026-12-29T07:06:00Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:04Z"
  name: antrea-mc-pay
  namespace: shop
  resourceVersion: "289"
  uid: 9545ea7d-1d6a-4f14-a831-991d0e597dc4
subsets:
- addresses:
  - ip: 172.16.0.2
  ports:
  - port: 80
    protocol: TCP
---
apiVersion: v1
kind: Endpoints
metadata:
  annotations:
    multicluster.antrea.io/imported-service: "true"
  creationTimestamp: "2026-12-29T07:06:00Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:40Z"
  name: antrea-mc-web
  namespace: shop
  resourceVersion: "302"
  uid: d0a28dc9-a27e-4581-ad55-926b722591e3
subsets:
- addresses:
  - ip: 172.17.0.1
  ports:
  - port: 80
    protocol: TCP
- addresses:
  - ip: 172.16.0.1
  ports:
  - port: 80
    protocol: TCP
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-29T07:06:04Z"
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
    time: "2026-12-29T07:06:04Z"
  name: antrea-mc-controller-2
  namespace: kube-system
  resourceVersion: "293"
  uid: e92de694-932d-4c1b-99d2-5502880b38c1
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-29T07:05:59Z"
  generation: 1
  labels:
    app: pay
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:59Z"
  name: pay
  namespace: shop
  resourceVersion: "266"
  uid: b6a5dd47-4896-4e2d-b48c-b5f150379185
---
apiVersion: v1
kind: Pod
metadata:
  creationTimestamp: "2026-12-29T07:05:58Z"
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
    time: "2026-12-29T07:05:58Z"
  name: web
  namespace: shop
  resourceVersion: "260"
  uid: 7a9f9fa8-8928-4eb6-bf2f-6bacb03d42ca
---
apiVersion: v1
kind: Secret
metadata:
  creationTimestamp: "2026-12-29T07:05:20Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:20Z"
  name: leader-token
  namespace: kube-system
  resourceVersion: "245"
  uid: 604d04e3-e5f2-49ba-80a4-00450ee952b6
type: Opaque
---
apiVersion: v1
data:
  antrea-agent.conf: |-
    featureGates: {Multicluster: true}
    multicluster:
      enableStretchedNetworkPolicy: true
      enableGateway: true
      enablePodToPodConnectivity: true
  antrea-controller.conf: |
    featureGates: {Multicluster: true}
    multicluster:
      enableStretchedNetworkPolicy: true
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-29T07:05:20Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:20Z"
  name: antrea-config
  namespace: kube-system
  resourceVersion: "243"
  uid: e0ab3c5b-d5ec-4731-907e-57e3a609cf55
---
apiVersion: v1
data:
  ca.crt: |
    -----BEGIN CERTIFICATE-----
    MIIDpDCCAoygAwIBAgIIZO3aDwT1ur4wDQYJKoZIhvcNAQELBQAwMjEwMC4GA1UE
    AwwnYW50cmVhLW1jLXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTY1MB4XDTI2
    MTIyOTA2MDYwNVoXDTI3MTIyOTA2MDYwNVowLzEtMCsGA1UEAwwkYW50cmVhLW1j
    LXdlYmhvb2stc2VydmljZUAxNzk4NTI3OTY2MIIBIjANBgkqhkiG9w0BAQEFAAOC
    AQ8AMIIBCgKCAQEAyEwPggLpOsV1+v0/uaMZSKl3CQ+Dymw5kFDV1KeMqr+UtsxM
    jgyo+yh25U8Yl7oCRc2daDBXd8neDEmchm2+dB4VzdSN5JlVQYJ7hI0K7WqLd9yC
    abbYeXZmlCgHS40JwRL8pSfx+i3SpnMx6Ld+HgPVGcyxUMTFXABp3I8zBWEF5VzV
    9I92EXU689QyGm6B7MEi+okg9ZtRkgks1UvBUAbm/JGW4ydPP3vXvNIbSCq8DfCx
    X1XMNh+eiK8mfDozAPD38D4iO3seuXb3/Czcy47RBbHvteQFHmlznHPBq1MAdqFX
    JTcR0e0L4lqQSWnJ3ZiJUOZcPmiomtPkMu5XPwIDAQABo4HAMIG9MA4GA1UdDwEB
    /wQEAwIFoDATBgNVHSUEDDAKBggrBgEFBQcDATAMBgNVHRMBAf8EAjAAMB8GA1Ud
    IwQYMBaAFC4XiyT/1KieOK355MzbkU/eknnAMGcGA1UdEQRgMF6CGWFudHJlYS1t
    Yy13ZWJob29rLXNlcnZpY2WCKWFudHJlYS1tYy13ZWJob29rLXNlcnZpY2Uua3Vi
    ZS1zeXN0ZW0uc3ZjhwR/AAABhxAAAAAAAAAAAAAAAAAAAAABMA0GCSqGSIb3DQEB
    CwUAA4IBAQBPRte2CpyNMsRTFle4IVTruyg5mFRihfrZKJKh7EgWt3ZttHHBcb2r
    P4TUsbxv5Cqsdczi4LuTlKU5sirR0l6DQ7dnDMrzoyWLUkdvrWe4rGFudKMkAU7K
    fO8QYLm/684WYiSbI7OozBzQ6r9Vxg722fxPGNAWR6o3dFyCCF9A9BF/LPKs7mIO
    pA1tKNaWD5kauXRxoQYomLHykE4PFXI90MbYxykzMeUUWIa++a0iaKEQ9LKmav79
    zvabfr5VgNUR6gJWlARhPd8eM9Qu1vI98tIqbzNhBbJMmtWHiLWaxWchHPn91LUQ
    amLlEgdOZvm5Z9xbhl8Cjqkgm10rdI2B
    -----END CERTIFICATE-----
    -----BEGIN CERTIFICATE-----
    MIIDKDCCAhCgAwIBAgIIa1ZTWZwZVpkwDQYJKoZIhvcNAQELBQAwMjEwMC4GA1UE
    AwwnYW50cmVhLW1jLXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTY1MB4XDTI2
    MTIyOTA2MDYwNVoXDTI3MTIyOTA2MDYwNVowMjEwMC4GA1UEAwwnYW50cmVhLW1j
    LXdlYmhvb2stc2VydmljZS1jYUAxNzk4NTI3OTY1MIIBIjANBgkqhkiG9w0BAQEF
    AAOCAQ8AMIIBCgKCAQEA0zt/4xLRKAl+xMA+YAx1GqGM7Bl7gkufqpbjcl9PHSDK
    TZo0PPeLJ2iCcaeImMv2qXxkyqjVXQOtSyeE8zkt5YVEp/kPYj+YKaHrZqa8RUBH
    JUWfiHTwQUujY4sCcNJhTcR5JknFb9DYAp+ocFvjoHU1CgLwoclV/RJDyG66qfvU
    sM3Ajw0vN8un9kRgA/EDSMlyUbRTVgRMeTGCv5esEOvM3PDqKpwD+fXTXzDb6B3e
    TE4Sd4qyeaO5GoPS6vTXgS1k1FOt/bX2Rl1G8RrMqvGINXiVPA8a/M/+2JY/JJHQ
    NSTNK5sk/F89t8SQgP+vjShq5K4t7FAtCV3Uh+pDVwIDAQABo0IwQDAOBgNVHQ8B
    Af8EBAMCAqQwDwYDVR0TAQH/BAUwAwEB/zAdBgNVHQ4EFgQULheLJP/UqJ44rfnk
    zNuRT96SecAwDQYJKoZIhvcNAQELBQADggEBALsNKIg8nQTzC20c6oEfjjF7iuaH
    Oh/D9TzMcGFgQ1ZpMV8Ep0erBd/upFHwX09+k3zo4xN6xxdcwT1zT5BxfsFk648L
    pJ3tAChlL/5ZYF6kVFv0R3vVDpSpVs1roa9K8u3NIg8TA4JEE7sqmbLlaIB3QbTD
    d8ENjSwmqJ26EFrfE9n1SjAmQV+vJzTqk5kHPkRKi3llsu3euWJQYwm57oJXNdWW
    i2StYQQCA3dLtGT2GZylMeAegWABZhEIcEjehHdcT/kK2AyGTQ1z9YASUfLXUwCe
    EcVnFKnphMqKVThbEZL7tXOS9vjKgIvji1WRb/UedHajsIefOVAswKCcVM4=
    -----END CERTIFICATE-----
apiVersion: v1
data:
  controller_manager_config.yaml: |-
    enableStretchedNetworkPolicy: true
    endpointIPType: PodIP
    podCIDRs: [172.16.0.0/16]
kind: ConfigMap
metadata:
  creationTimestamp: "2026-12-29T07:05:20Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:20Z"
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea-mc-controller
    operation: Update
    time: "2026-12-29T07:06:04Z"
  name: antrea-mc-controller-config
  namespace: kube-system
  resourceVersion: "288"
  uid: 4ae15be8-82ca-4cfe-b7c4-461a7d0f2d44
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T07:05:03Z"
  labels:
    kubernetes.io/metadata.name: kube-system
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: kube-apiserver
    operation: Update
    time: "2026-12-29T07:05:03Z"
  name: kube-system
  resourceVersion: "2"
  uid: b7e1cea4-f793-4b6e-bd1c-4e6f5ec3f45a
spec:
  finalizers:
  - kubernetes
status:
  phase: Active
---
apiVersion: v1
kind: Namespace
metadata:
  creationTimestamp: "2026-12-29T07:05:20Z"
  labels:
    kubernetes.io/metadata.name: shop
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:20Z"
  name: shop
  resourceVersion: "240"
  uid: 4b2879f5-35af-453f-966d-a194dc2f4b20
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
  creationTimestamp: "2026-12-29T07:05:20Z"
  managedFields:
  - apiVersion: v1
    fieldsType: FieldsV1
    fieldsV1: {}
    manager: antrea.test
    operation: Update
    time: "2026-12-29T07:05:20Z"
  name: node
  resourceVersion: "244"
  uid: 2e528e75-e14f-47c5-9029-c9091c76093e
spec:
  taints:
  - effect: NoSchedule
    key: node.kubernetes.io/not-ready
status:
  addresses:
  - address: 192.0.2.10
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
  creationTimestamp: "2026-12-29T07:05:20Z"
  name: antrea-mc-controller
  namespace: kube-system
  resourceVersion: "248"
  uid: 2f1aa350-44a0-4aa5-aebf-7b4333f8e6c6
