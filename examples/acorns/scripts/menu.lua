-- Handles the buttons of the title screen, the pause menu and the game-over menu.
local Menu = { can_toggle = false }

local function show(cx: Context, is_shown: boolean)
	cx:set("visible", is_shown)
	cx:set("selected", 0)
	cx:set_paused(is_shown)
end

function Menu:update(cx: Context)
	if self.can_toggle and cx.input:pressed("pause") then
		show(cx, not cx:get("visible"))
	end
end

function Menu:on_over(cx: Context, message: string)
	self.can_toggle = false
	cx:find("Heading"):set("text", message)
	cx:find("Resume"):set("visible", false)
	show(cx, true)
end

function Menu:on_pressed(cx: Context, pressed: Pressed)
	if pressed.name == "Resume" then
		show(cx, false)
	elseif pressed.name == "Play" then
		cx:restart_state("play")
	elseif pressed.name == "Quit" then
		cx:quit()
	end
end

return Menu
