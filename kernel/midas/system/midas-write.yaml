defaults: [midas]
description: Midas as published, protecting the write calls too
boot_args: midas=pages,write
boot_log_has: "midas: the mode is 'pages,write'"
