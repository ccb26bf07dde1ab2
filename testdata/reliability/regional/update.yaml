# The URL map and the certificate are replaced while in use, and the check and the SSL policy are patched.
certificate: second.crt
certificate_key: second.key
port: 8080
tls_version: TLS_1_2
release: two
