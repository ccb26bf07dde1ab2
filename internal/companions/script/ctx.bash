#!/usr/bin/env bash
# The ctx command on a host. It posts its arguments through the SSH tunnel with
# nothing but bash, and keeps the token out of every process's arguments.
LC_ALL=C
if [ -z "${CTX_SOCKET_URL-}" ]; then
  echo 'ctx: CTX_SOCKET_URL is not set; under sudo, keep it with sudo -E' >&2
  exit 1
fi
address=${CTX_SOCKET_URL#http://}
token=${address#*/}
address=${address%%/*}
size=0
for word in "$PWD" "$@"; do size=$((size + ${#word} + 1)); done

exec 3<>"/dev/tcp/${address%:*}/${address##*:}" || exit 1
printf 'POST /%s/command HTTP/1.0\r\nContent-Length: %d\r\n\r\n' "$token" "$size" >&3
printf '%s\0' "$PWD" "$@" >&3
read -r _ status _ <&3
while IFS= read -r header <&3 && [ "$header" != $'\r' ]; do :; done
if [ "$status" = 200 ]; then exec cat <&3; fi
cat <&3 >&2
exit 1
