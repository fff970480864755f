description: Debian 12's prebuilt cloud kernel, Linux 6.1
debian_image: linux-image-cloud-amd64
suite: bookworm
