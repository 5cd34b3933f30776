-F ../files.f
-F ../mac/files.f
ttp_echo_setup.sv
ttp_echo.sv
