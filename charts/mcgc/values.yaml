# For a parent chart that has `condition: mcgc.enabled`.
enabled: true

# Required: leader or member.
role: ""

image:
  # Required: where you pushed `make image`, without a tag.
  repository: ""
  # Empty is the release's version in a packaged chart, and latest in a checkout. It may end with @sha256:...
  tag: ""
  # sha256:..., which wins over the tag.
  digest: ""
  # Empty leaves it to Kubernetes.
  pullPolicy: ""

# Empty is antrea-multicluster on a leader, and kube-system on a member.
antreaNamespace: ""

# Only report. mcgc then gets no right to write.
dryRun: false
# Also set right what is missing or outdated.
repair: false

# Member: the one Secret that mcgc may read. Empty takes the name from the ClusterSet,
# which `helm template` and Argo CD cannot do.
leaderSecret: ""

# Leader: the silence after which a member is evicted. Empty is 24h.
staleAfter: ""
# Leader: the silence that takes the traffic off a member, 30s or more. Empty is 30s, and 0 is never.
drainAfter: ""
# The role's admission policy, where the cluster serves its API. The leader's keeps a member in maintenance
# drained while its Pods are replaced. A member's lets mcgc write no Service or policy that is not imported.
admissionPolicy: true
# Leader: cluster IDs never to evict, or to drain for silence.
keepMembers: []

# Flags that have no value here, such as --grace=1m. The audit gets them too.
extraArgs: []
# As a container's env, such as [{name: HTTPS_PROXY, value: "http://proxy:3128"}]. The audit gets them too.
extraEnv: []

# A volume to write each object to before it is deleted or changed, such as
# {persistentVolumeClaim: {claimName: mcgc-backup}}.
backupVolume: {}

# A CronJob with read-only rights, whose Job fails if there is garbage.
audit:
  enabled: false
  schedule: "17 3 * * *"

# A ServiceMonitor, alerts and a Grafana dashboard. It needs the Prometheus Operator.
monitoring:
  enabled: false
  # For the ServiceMonitor and the alerts. kube-prometheus-stack ignores both
  # unless they have the name of its own release, as in {release: kube-prometheus-stack}.
  labels: {}
  # These two cover every release in the cluster, so turn them off in all but one.
  alerts: true
  dashboard: true

# Adds a read-only ClusterRole, such as mcgc-member-check, to bind to those who run mcgc check.
checkRole: false

# The name of the Deployment and its ServiceAccount, with which all other names begin. Empty is RELEASE-ROLE.
fullnameOverride: ""

serviceAccount:
  # The audit's gets them too.
  annotations: {}

# One replica holds the Lease, and the others stand by.
replicas: 1
resources:
  requests: {cpu: 20m, memory: 96Mi}
# In these two, null removes a key.
podSecurityContext:
  runAsNonRoot: true
  seccompProfile: {type: RuntimeDefault}
  # The image's group. This value applies only to a Pod that has the backupVolume.
  fsGroup: 65532
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: {drop: [ALL]}
nodeSelector: {}
tolerations: []
affinity: {}
# Such as [{maxSkew: 1, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}].
# One without a labelSelector gets that of this release's controller.
topologySpreadConstraints: []
priorityClassName: ""
# Such as [{name: registry}].
imagePullSecrets: []
# For every object, Pods included.
labels: {}
podLabels: {}
podAnnotations: {}

# Reach the leader from the Node's address, as Antrea's controller does.
hostNetwork: false
# 0 is 8080 and 8081; with hostNetwork, a pair that neither Antrea nor the other role uses.
ports:
  metrics: 0
  health: 0
