#!/usr/bin/env bash
# Boots Debian's kernel in QEMU, where /dev/uinput exists, and runs one test of PROGRAM there.
# usage: boot-vm.sh CACHE_FOLDER PROGRAM TEST        (needs qemu-system-x86, busybox-static and cpio)
set -euo pipefail
mkdir -p "$1" && cd "$1"

if [ ! -e vmlinuz ]; then
  kernel=$(apt-cache depends linux-image-amd64 | awk '/Depends: linux-image/ && !found++ { print $2 }')
  apt-get download -qq "$kernel" udev 2>/dev/null
  mkdir -p packages
  dpkg-deb --fsys-tarfile linux-image-*.deb | tar -x -C packages --wildcards '*/vmlinuz-*' '*/evdev.ko*' '*/uinput.ko*'
  dpkg-deb -x udev_*.deb packages
  rm ./*.deb
  cp packages/boot/vmlinuz-* vmlinuz
fi

rm -rf root && mkdir -p root/{bin,dev,proc,sys,run,tmp,lib/udev/rules.d}
unpacked() { find packages -type f -name "$1" -not -path "*/share/*"; }
cp "$(command -v busybox)" "$(unpacked udevadm)" root/bin
cp "$2" root/bin/program
cp "$(unpacked 'evdev.ko*')" "$(unpacked 'uinput.ko*')" root
cp "$(unpacked 60-input-id.rules)" root/lib/udev/rules.d
ln -s udevadm root/bin/systemd-udevd
ldd root/bin/program root/bin/udevadm | grep -o ' /[^ ]*\|	/[^ ]*' | sort -u | xargs cp -L --parents -t root

cat >root/init <<INIT
#!/bin/busybox sh
/bin/busybox --install -s /bin
mount -t proc p /proc; mount -t sysfs s /sys; mount -t devtmpfs d /dev
insmod /evdev.ko*; insmod /uinput.ko*
systemd-udevd --daemon --resolve-names=never
udevadm control --ping
COINBOX_IN_VM=1 program --ignored --nocapture --exact $3
poweroff -f
INIT
chmod +x root/init
(cd root && find . | cpio --quiet -o -H newc) >initrd
timeout 300 qemu-system-x86_64 -accel tcg -m 384 -nographic -no-reboot -nic none \
  -kernel vmlinuz -initrd initrd -append 'console=ttyS0 quiet panic=-1' </dev/null
