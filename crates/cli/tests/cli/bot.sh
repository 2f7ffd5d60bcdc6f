# An MJAI bot that plays as `tsumogiri` does. Its first argument is `quiet` to answer only what asks
# for an answer, `events` or `lists` to insist on that form of line, or `once` to end with the game.
# Its second is a command that replaces its answer to its fifth draw.
form=$1 draws=0
while read -r line; do
  case $form$line in
    quiet\[* | events\[* | once\[* | lists\{*) echo "wrong form" >&2 && exit 9 ;;
    once*end_game*) exit ;;
    quiet*'"can_act":false'*) continue ;;
  esac
  case ${line##*'{"type":'} in
    '"tsumo"'*'"pai":"'[!?]*)
      draws=$((draws + 1)) pai=${line##*'"pai":"'}
      if [ $draws = 5 ] && [ -n "$2" ]; then eval "$2"; continue; fi
      echo "{\"type\":\"dahai\",\"pai\":\"${pai%%\"*}\"}" ;;
    *) printf '\r\n{"type":"none"}\r\n' ;;
  esac
done
