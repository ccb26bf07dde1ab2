release: two
deadline: 30
