description: A QEMU guest, under KVM where that works and counting instructions otherwise
kind: qemu
