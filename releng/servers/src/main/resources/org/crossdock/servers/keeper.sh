# Owns one server and its folder. Arguments: the folder, the signal that ends the server at once, the server's command.
# Each line of input is "start" or the name of a signal, and is answered with the server's process id.
# The input ends when the JVM does, however it dies, and then nothing is left behind.
folder=$1 abort=$2 server=
shift 2
trap '' INT TERM HUP PIPE

end() {
  if [ -n "$server" ]; then
    kill -s "$1" "$server"
    wait "$server"
  fi
  server=
}

while read -r order; do
  if [ "$order" = start ]; then
    # A process group of its own, so that Ctrl-C reaches the server's clients and not the server.
    set -m
    (trap - INT TERM HUP PIPE; cd "$folder" && exec "$@") </dev/null >>"$folder/server.log" 2>&1 &
    server=$!
    set +m
  else
    end "$order"
  fi
  echo "$server"
done
end "$abort"
rm -rf "$folder"
