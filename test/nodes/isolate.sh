# The first process of the test's namespaces. It shuts the machine out, makes the bridge, and runs its arguments.
# When it ends, the kernel ends all the others. Until then, it reaps the orphans among them.
set -eu

mount --make-rprivate /
mount -t proc proc /proc
mount -t tmpfs tmpfs /run

for cgroup in $(awk '$2 ~ "^/sys/fs/cgroup" { print $2 }' /proc/mounts); do
  mount -o remount,bind,ro "$cgroup"
done

# Root in here is the machine's root, and the kernel lets it write settings such as vm.overcommit_memory.
# A kubelet would. Only those of the network belong to these namespaces.
for settings in /proc/sys/*; do
  if [ "$settings" != /proc/sys/net ]; then
    mount --rbind "$settings" "$settings"
    mount -o remount,bind,ro "$settings"
  fi
done
mount -o remount,bind,ro /sys

ip link set lo up
ip link add "$BRIDGE" type bridge
# A bridge would otherwise take the lowest hardware address of its ports, and change it as they come.
ip link set "$BRIDGE" address 02:00:00:00:00:01
ip address add "$BRIDGE_ADDRESS/24" dev "$BRIDGE"
ip link set "$BRIDGE" up
echo 1 >/proc/sys/net/ipv4/ip_forward

# Without the exit, some shells would replace themselves with the command.
"$@"
exit
