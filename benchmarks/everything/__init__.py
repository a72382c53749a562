"""Each feature through the library, the command line and the app, on small and large inputs.

python -m benchmarks.everything [library] [commands] [app] [--quick]
"""
