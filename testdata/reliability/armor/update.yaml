# Two rules change places, one goes and one comes. Both policies in front, and a group, are replaced while in use.
rules:
  - { priority: 10, action: deny(403), sources: [198.51.100.0/24] }
  - { priority: 20, action: deny(403), sources: [192.0.2.0/24] }
  - { priority: 5, action: allow, sources: [203.0.113.0/24] }
release: two
port: 82
