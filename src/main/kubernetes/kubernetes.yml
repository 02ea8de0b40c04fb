# The build merges this with the quarkus.kubernetes.* settings into target/kubernetes/kubernetes.yml.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: sluice
spec:
  # Replicas depend on Kafka and not on each other, so one that is not ready must not hold up the next.
  podManagementPolicy: Parallel
  minReadySeconds: 10
  template:
    spec:
      # The shutdown delay, the wait for open requests and the pipelines' last commit.
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      # A Service named kafka or sluice would add variables that read as settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              app.kubernetes.io/name: sluice
      containers:
        - name: sluice
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          env:
            - name: POD_IP
              valueFrom:
                fieldRef:
                  fieldPath: status.podIP
            # Not a DNS name, which would point at the old pod for a while after each restart.
            - name: SLUICE_ADVERTISED_ADDRESS
              value: ${POD_IP}:8080
            - name: SLUICE_STATE_DIR
              value: /var/lib/sluice
            - name: QUARKUS_HTTP_HOST
              value: 0.0.0.0
            # Requests keep coming until the Service has noticed that the pod is going.
            - name: QUARKUS_SHUTDOWN_DELAY
              value: 5s
          volumeMounts:
            - name: state
              mountPath: /var/lib/sluice
            # RocksDB and the codecs unpack their libraries here.
            - name: tmp
              mountPath: /tmp
      volumes:
        - name: tmp
          emptyDir: {}
  volumeClaimTemplates:
    - metadata:
        name: state
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests:
            storage: 10Gi
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: sluice
spec:
  maxUnavailable: 1
  # While Kafka is down no pod is ready, and a node must still be able to drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      app.kubernetes.io/name: sluice
