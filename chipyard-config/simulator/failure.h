#pragma once

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>

// The simulation cannot start or go on. The message is for the user.
class Failure : public std::runtime_error {
public:
    template <typename... Parts>
    explicit Failure(const Parts &...parts) : std::runtime_error(joined(parts...)) {}

private:
    template <typename... Parts>
    static std::string joined(const Parts &...parts)
    {
        std::ostringstream text;
        (text << ... << parts);
        return text.str();
    }
};

inline std::string hex(uint64_t value)
{
    std::ostringstream text;
    text << "0x" << std::hex << value;
    return text.str();
}
