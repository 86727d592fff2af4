-- A camera that follows another nut at a fixed offset.
local Follow = { subject = NO_NUT, offset = vec3(0, 9, -11) }

function Follow:late_update(cx: Context)
	local focus = self.subject:drawn_position():with_y(0)
	cx:set_global_position(focus + self.offset)
	cx:look_at(focus)
end

return Follow
