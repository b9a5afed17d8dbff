package health

// Headlines must make up a whole clause of a title or heading; notices may be part
// of a short block. Each list has English first, then other European languages, then CJK.

var challengeHeadlines = phrases{
	"just a moment", "one more step", "attention required", "security check", "security verification", "human verification",
	"bot verification", "are you a robot", "are you human", "robot or human", "robot check", "captcha", "pardon our interruption",
	"additional verification required", "verification required", "access denied", "access to this page has been denied",
	"you have been blocked", "request blocked", "vercel security checkpoint", "nur einen moment", "einen moment bitte",
	"sicherheitsüberprüfung", "un instant", "un momento", "um momento", "even geduld", "cierpliwości", "один момент",
	"しばらくお待ちください", "请稍候", "請稍候", "安全验证", "人机验证", "잠시만 기다리십시오",
}

var challengeNotices = phrases{
	"verify you are human", "verify you are a human", "verify that you are human", "verify you're human", "verifying you are human",
	"confirm you are human", "confirm you are a human", "confirm you're human", "prove you are human", "prove you're human",
	"you are not a robot", "you're not a robot", "you are not a bot", "you're not a bot", "checking your browser",
	"checking if the site connection is secure", "needs to review the security of your connection",
	"enable javascript and cookies to continue", "unusual traffic from your computer", "complete the security check",
	"complete the captcha", "solve the captcha", "made us think you were a bot", "you have been blocked",
	"please enable js and disable any ad blocker", "errors.edgesuite.net", "you don't have permission to access",
	"incapsula incident id", "the requested url was rejected", "dass sie ein mensch sind", "ob sie ein mensch sind",
	"dass sie kein roboter sind", "que vous êtes humain", "que vous êtes un humain", "que vous n'êtes pas un robot", "que eres humano",
	"que eres un ser humano", "que usted es un ser humano", "que no eres un robot", "di essere un essere umano", "che non sei un robot",
	"que você é humano", "que não é um robô", "dat u een mens bent", "dat je een mens bent", "że jesteś człowiekiem",
	"att du är en människa", "что вы человек", "что вы не робот", "人間であることを確認",
	"ロボットではないことを", "您是真人", "您是否是真人", "您是人類", "请完成安全验证", "사람인지 확인",
	"로봇이 아님을",
}

var refusalHeadlines = phrases{
	"access denied", "forbidden", "request blocked", "request rejected", "you have been blocked", "access to this page has been denied",
	"too many requests", "pardon our interruption", "additional verification required", "are you a robot", "robot check",
	"zugriff verweigert", "accès refusé", "acceso denegado", "accesso negato", "acesso negado", "toegang geweigerd", "odmowa dostępu",
	"доступ запрещен", "доступ запрещён", "アクセスが拒否されました", "访问被拒绝",
	"拒绝访问", "접근이 거부되었습니다",
}

var missingHeadlines = phrases{
	"404", "error 404", "404 error", "not found", "page not found", "file not found", "article not found", "post not found",
	"product not found", "content not found", "this page could not be found", "the page could not be found", "the page cannot be found",
	"that page can't be found", "this page doesn't exist", "this page does not exist", "this page isn't available",
	"we can't find that page", "we couldn't find that page", "seite nicht gefunden", "nicht gefunden", "fehler 404", "page introuvable",
	"page non trouvée", "erreur 404", "página no encontrada", "pagina non trovata", "página não encontrada", "pagina niet gevonden",
	"nie znaleziono strony", "strona nie została znaleziona", "stránka nenalezena", "sidan hittades inte", "siden blev ikke fundet",
	"sivua ei löytynyt", "sayfa bulunamadı", "страница не найдена", "сторінку не знайдено",
	"ページが見つかりません",
	"ページが見つかりませんでした", "お探しのページは見つかりませんでした",
	"页面不存在", "页面未找到", "找不到页面", "找不到網頁", "頁面不存在", "페이지를 찾을 수 없습니다",
}

var missingNotices = phrases{
	"page you are looking for", "page you're looking for", "page you were looking for", "page you requested",
	"requested url was not found", "requested page could not be found", "page doesn't exist", "page does not exist",
	"page no longer exists", "page is no longer available", "page could not be found", "couldn't find that page",
	"can't find that page", "couldn't find the page", "can't find the page", "nothing was found at this location",
	"seite wurde nicht gefunden", "seite konnte nicht gefunden werden", "seite existiert nicht", "page que vous cherchez",
	"page que vous recherchez", "page demandée", "cette page n'existe pas", "página que buscas", "página no existe",
	"pagina che stai cercando", "pagina non esiste", "página que você procura", "pagina bestaat niet", "strona nie istnieje",
	"страница не существует", "お探しのページ", "ページは存在しません", "您访问的页面不存在",
	"您要找的页面", "페이지를 찾을 수 없",
}

var errorHeadlines = phrases{
	"internal server error", "server error", "bad gateway", "service unavailable", "service temporarily unavailable", "gateway timeout",
	"gateway time-out", "something went wrong", "an error occurred", "an error has occurred", "application error",
	"error establishing a database connection", "database error", "down for maintenance", "interner serverfehler",
	"ein fehler ist aufgetreten", "une erreur est survenue", "erreur interne du serveur", "error interno del servidor",
	"si è verificato un errore", "ocorreu um erro", "er is iets misgegangen", "произошла ошибка",
	"エラーが発生しました", "服务器错误", "오류가 발생했습니다",
}

var parkingNotices = phrases{
	"this domain is for sale", "this domain name is for sale", "this domain may be for sale", "domain is for sale", "buy this domain",
	"domain for sale", "this domain is parked", "is parked free", "this web page is parked", "this domain has expired",
	"this domain was recently registered", "diese domain steht zum verkauf", "diese domain kaufen", "ce domaine est à vendre",
	"ce nom de domaine est à vendre", "este dominio está en venta", "este dominio está a la venta", "questo dominio è in vendita",
	"este domínio está à venda", "dit domein is te koop", "deze domeinnaam is te koop", "domena jest na sprzedaż",
	"домен продается", "домен продаётся", "このドメインは販売中", "このドメインを購入",
	"域名正在出售", "域名出售", "도메인은 판매",
}

var forSale = phrases{
	"is for sale", "may be for sale", "steht zum verkauf", "est à vendre", "está en venta", "è in vendita", "está à venda",
	"is te koop", "продается",
}

var placeholderHeadlines = phrases{
	"welcome to nginx", "apache2 ubuntu default page", "apache2 debian default page", "iis windows server", "default web site page",
}

var paywallNotices = phrases{
	"subscribe to continue", "subscribe to read", "subscribe to keep reading", "subscribe now to continue", "subscribe now to read",
	"subscribe to unlock", "for subscribers only", "only available to subscribers", "available to subscribers only",
	"exclusive to subscribers", "reserved for subscribers", "article is for subscribers", "is for paid subscribers",
	"is for paying subscribers", "is for paid members", "subscriber-only", "subscription is required", "subscription required",
	"become a member to read", "reached your free article limit", "reached your limit of free", "reached your article limit",
	"read all your free", "used all your free", "no free articles left", "continue reading with a subscription", "with a free trial",
	"purchase this article", "buy this article", "unlock this article", "nur für abonnenten", "exklusiv für abonnenten",
	"weiterlesen mit", "abonnieren und weiterlesen", "réservé aux abonnés", "réservée aux abonnés", "réservé à nos abonnés",
	"abonnez-vous pour lire", "suscríbete para seguir leyendo", "exclusivo para suscriptores", "solo para suscriptores",
	"riservato agli abbonati", "abbonati per continuare", "abbonati per leggere", "exclusivo para assinantes", "assine para continuar",
	"alleen voor abonnees", "exclusief voor abonnees", "tylko dla prenumeratorów", "tylko dla subskrybentów", "för prenumeranter",
	"только для подписчиков", "доступна по подписке", "有料会員限定", "有料記事です",
	"有料会員になると", "订阅后继续阅读", "订阅后阅读", "付费阅读", "訂閱後繼續閱讀", "유료 회원 전용",
	"구독자 전용",
}

// readOnNotices are said by walls and by teasers alike.
var readOnNotices = phrases{
	"continue reading", "keep reading", "read the full", "read the rest", "already a subscriber", "weiterlesen", "lire la suite",
	"déjà abonné", "seguir leyendo", "continua a leggere", "continuar lendo", "verder lezen", "czytaj dalej", "続きを読む",
	"继续阅读", "계속 읽",
}

var subscribeLabels = phrases{
	"subscribe", "subscription", "subscriptions", "plans", "offers", "trial", "upgrade", "become a member", "unlock", "purchase", "buy",
	"get access", "abo", "abonnieren", "testen", "abonner", "abonnez-vous", "abonne", "suscríbete", "suscribirse", "abbonati", "assine",
	"assinar", "abonneer", "abonnee", "subskrypcję", "prenumerera", "подписаться", "подписку", "購読", "会員登録",
	"申し込", "订阅", "訂閱", "구독",
}

var loginLabels = phrases{
	"sign in", "log in", "login", "sign-in", "log on", "anmelden", "einloggen", "se connecter", "connexion", "iniciar sesión",
	"inicia sesión", "acceder", "accedi", "entrar", "iniciar sessão", "inloggen", "aanmelden", "zaloguj się", "logowanie", "logga in",
	"log ind", "kirjaudu sisään", "giriş yap", "войти", "вход", "ログイン", "サインイン", "登录", "登入", "로그인",
}

var loginHeadlines = append(phrases{
	"anmeldung", "login required", "sign in required", "authentication required", "member login", "welcome back", "single sign-on",
	"choose an account", "pick an account", "two-factor authentication", "two-step verification", "2-step verification",
	"verify your identity", "verify it's you", "enter your password", "enter password", "enter code", "enter verification code",
	"verification code", "password required", "password protected", "session expired", "zwei-faktor-authentifizierung", "2段階認証",
	"两步验证", "2단계 인증",
}, loginLabels...)

var loginOpenings = phrases{
	"sign in to", "log in to", "log into", "login to", "sign in or", "log in or", "sign in with", "anmelden bei", "connectez-vous",
	"inicia sesión en", "iniciar sesión en", "accedi a", "inloggen bij",
}

var loginNotices = phrases{
	"sign in to continue", "log in to continue", "login to continue", "sign in to view", "log in to view", "sign in to see",
	"log in to see", "sign in to read", "log in to read", "sign in to access", "log in to access", "logged in to view",
	"logged in to see", "logged in to access", "signed in to view", "signed in to access", "you must log in", "you need to sign in",
	"create a free account to continue", "register to continue", "your session has expired", "melden sie sich an, um fortzufahren",
	"sie müssen angemeldet sein", "connectez-vous pour continuer", "vous devez être connecté pour accéder",
	"inicia sesión para continuar", "accedi per continuare", "faça login para continuar", "log in om verder te gaan",
	"zaloguj się, aby kontynuować", "войдите, чтобы продолжить", "ログインが必要です",
	"ログインしてください", "请先登录", "請先登入", "登录后查看", "로그인이 필요",
}

var codeNotices = phrases{
	"verification code", "authentication code", "security code", "one-time code", "6-digit code", "six-digit code", "authenticator app",
	"bestätigungscode", "code de vérification", "código de verificación", "codice di verifica", "código de verificação",
	"verificatiecode", "код подтверждения", "確認コード", "認証コード", "验证码", "인증 코드",
}

var paymentLabels = phrases{
	"pay", "payment", "checkout", "purchase", "buy", "place order", "confirm order", "transfer", "transaction", "3-d secure",
	"3d secure", "donate", "bezahlen", "zahlung", "überweisung", "payer", "paiement", "virement", "pagar", "pago", "paga", "pagamento",
	"betalen", "betaling", "оплатить", "оплата", "支払", "決済", "支付", "付款", "결제",
}

var providerLabels = phrases{
	"sign in with", "log in with", "login with", "continue with", "sso", "single sign-on", "use another account", "anmelden mit",
	"weiter mit", "continuer avec", "se connecter avec", "continuar con", "iniciar sesión con", "continua con", "accedi con",
	"continuar com", "entrar com", "inloggen met", "войти через", "でログイン", "账号登录", "로 로그인",
}

// sideMatters mark a notice as being about something other than the page's content.
var sideMatters = phrases{
	"comment", "comments", "reply", "a review", "newsletter", "newsletters", "kommentar", "kommentieren", "commentaire", "commenter",
	"comentario", "comentar", "commento", "コメント", "评论", "댓글",
}
