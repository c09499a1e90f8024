repo:
  namespace: gpurun
