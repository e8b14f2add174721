role: leader
image:
  repository: example.com:5000/mcgc
  tag: v1.2
  pullPolicy: Always
antreaNamespace: antrea
staleAfter: 1h
drainAfter: 45s
keepMembers: [east, west]
extraArgs:
  - --grace=1m
backupVolume:
  persistentVolumeClaim: {claimName: mcgc-backup}
audit:
  enabled: true
  schedule: 0 5 * * *
monitoring:
  enabled: true
  labels: {release: prometheus}
replicas: 2
resources:
  limits: {memory: 256Mi}
nodeSelector: {pool: system}
tolerations:
  - {key: dedicated, operator: Exists}
affinity:
  nodeAffinity:
    preferredDuringSchedulingIgnoredDuringExecution:
      - weight: 1
        preference:
          matchExpressions: [{key: gateway, operator: Exists}]
priorityClassName: high
imagePullSecrets: [{name: registry}]
labels: {team: network}
podLabels:
  tier: control
  app.kubernetes.io/name: ignored
podAnnotations: {example.com/owner: network}
hostNetwork: true
ports: {metrics: 9100, health: 9101}
serviceAccount:
  annotations: {example.com/identity: mcgc}
topologySpreadConstraints:
  - {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}
  - {maxSkew: 2, topologyKey: rack, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {team: network}}}
checkRole: true
