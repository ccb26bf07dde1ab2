import threading

current = threading.local()


def get_rest_client():
    return current.client
