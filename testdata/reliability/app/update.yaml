release: two
account: app-two
