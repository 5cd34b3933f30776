install(FILES ttpoe.lua DESTINATION share/opend1/wireshark)
