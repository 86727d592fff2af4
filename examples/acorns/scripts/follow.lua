-- A camera that keeps its place beside another nut.
local Follow = { subject = NO_NUT, offset = vec3(0, 9, -11) }

function Follow:late_update(cx: Context)
	local place = self.subject:drawn_position():with_y(0)
	cx:set_global_position(place + self.offset)
	cx:look_at(place)
end

return Follow
