apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, state.yaml]
images:
  # Name the image that you built from deploy/Dockerfile and pushed.
  - name: isinglass
    newName: isinglass
    newTag: latest
